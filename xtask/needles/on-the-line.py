"""On which side of a plane is a point? The bug counts the plane itself as below it."""

BUG = True

x, y, z = map(int, input().split())
height = 17 * x - 5 * y + 3 * z
level = 7**9 + 11**7
if height > level:
    print("above")
elif height < level or BUG:
    print("below")
else:
    print("on")
