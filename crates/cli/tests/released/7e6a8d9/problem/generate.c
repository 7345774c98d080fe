#include <stdio.h>
#include <stdlib.h>
int main(int count, char **arguments) { printf("2\n%d 1\n", 1 + atoi(arguments[1]) % 1000); }
