#include <stdio.h>
int main(void) { int count; return scanf("%d", &count) != 1 || count > 12; }
