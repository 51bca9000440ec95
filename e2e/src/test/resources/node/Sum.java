import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;

/** Adds up 1 to 1000 on the executors. It is compiled when it is run, since the build does not depend on Spark. */
public class Sum {
    public static void main(String[] arguments) {
        try (var spark = new JavaSparkContext()) {
            int sum = spark.parallelize(IntStream.rangeClosed(1, 1000).boxed().toList(), 20)
                    .reduce(Integer::sum);
            System.out.println("The sum is " + sum);
        }
    }
}
