from itertools import accumulate

input()
print(max(accumulate(map(int, input().split()), lambda here, value: max(here + value, value))))
