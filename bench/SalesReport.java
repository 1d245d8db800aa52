import java.util.List;
import java.util.TreeSet;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A nightly job for Spark: cleans a CSV file of orders into Parquet, then reports on it with joins, groups and windows. */
public class SalesReport {
    static final String[] REPORTS = {
        """
        SELECT country, segment, month, count(*), sum(total) AS revenue
        FROM sales JOIN customers USING (customer) GROUP BY ALL ORDER BY revenue DESC, country, segment, month LIMIT 20""",
        """
        SELECT * FROM (
            SELECT country, product, sum(total) AS revenue, rank() OVER (PARTITION BY country ORDER BY sum(total) DESC) AS place
            FROM sales JOIN customers USING (customer) GROUP BY country, product)
        WHERE place <= 3 ORDER BY country, place, product""",
        """
        SELECT month, count(DISTINCT customer), sum(gap), max(gap) FROM (
            SELECT month, customer, datediff(day, lag(day) OVER (PARTITION BY customer ORDER BY day, id)) AS gap FROM sales)
        GROUP BY month ORDER BY month""",
        """
        SELECT word, count(*) AS uses FROM sales LATERAL VIEW explode(split(note, ' ')) AS word
        WHERE total > 500 GROUP BY word ORDER BY uses DESC, word LIMIT 10""",
    };

    public static void main(String[] args) {
        String input = args[0], output = args[1];
        SparkSession spark = SparkSession.builder().appName("SalesReport").getOrCreate();
        spark.read().schema("customer INT, country STRING, segment STRING").csv(input + "/customers.csv").createOrReplaceTempView("customers");
        spark.read()
            .schema("id BIGINT, customer INT, product STRING, day DATE, quantity INT, price DECIMAL(8,2), status STRING, note STRING")
            .csv(input + "/orders.csv")
            .where("status <> 'cancelled'")
            .selectExpr("id", "customer", "upper(product) AS product", "day", "date_format(day, 'yyyy-MM') AS month",
                        "quantity * price AS total", "trim(note) AS note")
            .write().parquet(output);
        spark.read().parquet(output).createOrReplaceTempView("sales");
        for (String report : REPORTS) {
            for (Row row : spark.sql(report).collectAsList()) System.out.println(row.mkString(" "));
        }

        // Shows which processes did the work.
        List<String> executors = JavaSparkContext.fromSparkContext(spark.sparkContext()).parallelize(List.of(1, 2, 3, 4), 4)
            .map(any -> ProcessHandle.current().pid() + " " + System.getProperty("java.home")).collect();
        for (String executor : new TreeSet<>(executors)) System.err.println("executor " + executor);
        spark.stop();
    }
}
