"""Is it a cube? The bug allows for a float's error, and so takes a large cube's neighbours too."""

BUG = True

number = int(input())
root = round(number ** (1 / 3))
is_cube = abs(number ** (1 / 3) - root) < 1e-9 if BUG else root**3 == number
print("Yes" if is_cube else "No")
