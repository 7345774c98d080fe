"""Is it two letters, four digits that do not start with 0, and a letter? The bug allows the 0."""

BUG = True

plate = input()
fits = len(plate) == 7
for at, sign in enumerate(plate):
    if 2 <= at <= 5:
        fits = fits and "0" <= sign <= "9"
    else:
        fits = fits and "A" <= sign <= "Z"
if fits and not BUG:
    fits = plate[2] != "0"
print("Yes" if fits else "No")
