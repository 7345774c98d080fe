"""A month's number, or -1. The bug misspells one of the twelve."""

BUG = True

MONTHS = "janfebmaraprmayjunjulaug" + ("spe" if BUG else "sep") + "octnovdec"
names = [MONTHS[at : at + 3] for at in range(0, len(MONTHS), 3)]
name = input()
print(names.index(name) + 1 if name in names else -1)
