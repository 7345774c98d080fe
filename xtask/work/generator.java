import java.util.Random;

public class generator {
    public static void main(String[] arguments) {
        Random random = new Random(Long.parseLong(arguments[0]));
        int n = 1 + random.nextInt(10);
        System.out.println(n);
        while (n-- > 0) System.out.print(random.nextInt(201) - 100 + (n > 0 ? " " : "\n"));
    }
}
