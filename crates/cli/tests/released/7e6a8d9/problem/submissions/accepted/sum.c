#include <stdio.h>
int main(void) {
    long count, value;
    WIDE sum = 0;
    for (scanf("%ld", &count); count-- && scanf("%ld", &value);) sum += value;
    printf("%ld\n", (long)sum);
}
