def main() -> None:
    input()
    print(sum(map(int, input().split())))


main()
