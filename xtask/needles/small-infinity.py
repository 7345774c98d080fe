"""The cheapest way over stones, by one or two at a time. The bug's infinity is a cost that can occur."""

BUG = True

count = int(input())
prices = list(map(int, input().split()))
best = [0, 0] + [4 * 10**8 if BUG else 10**18] * count
for at, price in enumerate(prices, 2):
    best[at] = min(best[at], best[at - 1] + price, best[at - 2] + price)
print(best[-1])
