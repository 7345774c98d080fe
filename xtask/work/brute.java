import java.io.*;
import java.util.*;

public class brute {
    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        int n = Integer.parseInt(input.readLine());
        long[] values = Arrays.stream(input.readLine().split(" ")).mapToLong(Long::parseLong).toArray();
        long best = Long.MIN_VALUE;
        for (int first = 0; first < n; first++)
            for (int end = first + 1; end <= n; end++) best = Math.max(best, Arrays.stream(values, first, end).sum());
        System.out.println(best);
    }
}
