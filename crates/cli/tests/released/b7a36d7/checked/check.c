#include <stdio.h>
int main(int count, char **files) {
    int n, a = 0, b = 0;
    fscanf(fopen(files[1], "r"), "%d", &n);
    fscanf(fopen(files[2], "r"), "%d %d", &a, &b);
    return a + b != n;
}
