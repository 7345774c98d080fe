#include <stdio.h>
int main(void) { int n; scanf("%d", &n); printf("%f\n", n / 3.0); }
