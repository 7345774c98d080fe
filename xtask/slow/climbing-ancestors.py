"""The sum of a tree's depths, by climbing from every node to the root."""

import sys

nodes, *ends = map(int, sys.stdin.read().split())
neighbours: list[list[int]] = [[] for _ in range(nodes + 1)]
for one, other in zip(ends[::2], ends[1::2]):
    neighbours[one].append(other)
    neighbours[other].append(one)
parent = [0] * (nodes + 1)
order = [1]
for node in order:
    for child in neighbours[node]:
        if child != parent[node]:
            parent[child] = node
            order.append(child)
depths = 0
for node in order:
    while node != 1:
        node = parent[node]
        depths += 1
print(depths)
