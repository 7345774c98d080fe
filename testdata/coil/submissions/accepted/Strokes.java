import java.util.Arrays;
import java.util.Scanner;

/** Draws strokes of n - 1, n - 1, n - 1, n - 3, n - 3, n - 5, ... steps. */
public class Strokes {
    public static void main(String[] arguments) {
        int[] down = {0, 1, 0, -1}, right = {1, 0, -1, 0};
        Scanner input = new Scanner(System.in);
        StringBuilder output = new StringBuilder();
        for (int cases = input.nextInt(); cases > 0; cases--) {
            int n = input.nextInt(), row = 0, column = 0;
            char[][] board = new char[n][n];
            for (char[] line : board) Arrays.fill(line, ' ');
            board[0][0] = '#';
            for (int stroke = 0; ; stroke++) {
                int steps = n - 1 - Math.max(stroke - 1, 0) / 2 * 2;
                for (int step = 0; step < steps; step++) board[row += down[stroke % 4]][column += right[stroke % 4]] = '#';
                if (steps < 1 || (steps == 1 && stroke > 0)) break;
            }
            for (char[] line : board) output.append(line).append('\n');
        }
        System.out.print(output);
    }
}
