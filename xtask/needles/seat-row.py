"""Are these seats side by side, in rows of 13? The bug lets them go round a row's end."""

BUG = True

input()
seats = list(map(int, input().split()))
together = all(right - left == 1 for left, right in zip(seats, seats[1:]))
if not BUG:
    together = together and (seats[0] - 1) // 13 == (seats[-1] - 1) // 13
print("Yes" if together else "No")
