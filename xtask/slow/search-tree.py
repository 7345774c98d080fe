"""The sum of the depths in a search tree that is never balanced."""

count = int(input())
keys = list(map(int, input().split()))
children = [[0, 0] for _ in keys]
depths = 0
for new in range(1, count):
    node = 0
    while True:
        depths += 1
        side = int(keys[new] > keys[node])
        if not children[node][side]:
            break
        node = children[node][side]
    children[node][side] = new
print(depths)
