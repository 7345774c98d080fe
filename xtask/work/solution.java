import java.util.Scanner;

public class solution {
    static long here, best = Long.MIN_VALUE;

    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        for (int n = input.nextInt(); n > 0; n--) {
            long value = input.nextLong();
            here = Math.max(here + value, value);
            best = Math.max(best, here);
        }
        System.out.println(best);
    }
}
