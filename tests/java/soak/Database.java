// H2 under concurrent transfers, which commit or roll back and never change the total.
// needs: libh2-java
// jars: h2
// flags: -Xmx128m
// modes:
// slow: default
// stock: no
// timeout: 2400
import java.sql.*;

public class Database {
    static final int ACCOUNTS = 500;

    static Connection connect() throws SQLException {
        return DriverManager.getConnection("jdbc:h2:mem:bank;DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=600000");
    }

    /** Rows are locked in the order of their ids, so transfers never deadlock. */
    static void transfer(Connection connection, int first, int second, int amount) throws SQLException {
        try (PreparedStatement update = connection.prepareStatement("update account set balance = balance + ? where id = ?")) {
            for (int id : new int[] {first, second}) {
                update.setInt(1, id == first ? -amount : amount);
                update.setInt(2, id);
                update.executeUpdate();
            }
        }
        if (amount % 5 == 0) connection.rollback();
        else connection.commit();
    }

    public static void main(String[] args) throws Exception {
        try (Connection connection = connect()) {
            connection.createStatement().execute("create table account(id int primary key, balance bigint) as select x, 0 from system_range(0, " + ACCOUNTS + ")");
        }
        Soak.run(4, random -> {
            try (Connection connection = connect()) {
                connection.setAutoCommit(false);
                for (int i = 0; i < 20; i++) {
                    int first = random.nextInt(ACCOUNTS);
                    transfer(connection, first, first + 1 + random.nextInt(ACCOUNTS - first), random.nextInt(1000));
                }
                ResultSet total = connection.createStatement().executeQuery("select sum(balance) from account");
                Soak.require(total.next() && total.getLong(1) == 0, "the total changed");
            }
        });
    }
}
