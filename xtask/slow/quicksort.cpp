#include <bits/stdc++.h>
// Quicksort with the middle element as its pivot.
std::vector<int> values;

void sort(int first, int last) {
    int left = first, right = last, pivot = values[(first + last) / 2];
    while (left <= right) {
        while (values[left] < pivot) left++;
        while (values[right] > pivot) right--;
        if (left <= right) std::swap(values[left++], values[right--]);
    }
    if (first < right) sort(first, right);
    if (left < last) sort(left, last);
}

int main() {
    int count;
    scanf("%d", &count);
    values.resize(count);
    for (int &value : values) scanf("%d", &value);
    sort(0, count - 1);
    printf("%d\n", values[count / 2]);
}
