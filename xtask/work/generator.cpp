#include <bits/stdc++.h>
using namespace std;

int main(int count, char **arguments) {
    mt19937 random(count > 1 ? atoi(arguments[1]) : random_device()());
    int n = 1 + random() % 10;
    cout << n << '\n';
    while (n--) cout << int(random() % 201) - 100 << " \n"[!n];
}
