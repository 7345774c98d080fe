#include <bits/stdc++.h>
// The date some days later. The bug forgets that every fourth century has a leap day.
int main() {
    int year, month, day, later;
    std::cin >> year >> month >> day >> later;
    while (later--) {
        int length = 30 + (month + month / 8) % 2;
        if (month == 2) length = 28 + (year % 4 == 0 && (year % 100 != 0 || (!BUG && year % 400 == 0)));
        if (++day > length) day = 1, month++;
    }
    std::cout << year << ' ' << month << ' ' << day << '\n';
}
