// H2 runs a small bank in memory: batch loads, transfers that commit or roll back, indexed joins.
// jars: h2
// needs: libh2-java
// timeout: 300
// bench: -Dbench.iterations=30
// modes:
// slow: default interpreted
import java.sql.*;
import java.util.Random;

public class H2 {
    static final int BRANCHES = 20, ACCOUNTS = 2_000, TRANSFERS = 5_000;

    public static void main(String[] args) throws Exception {
        Bench.repeat(() -> {
            try (Connection db = DriverManager.getConnection("jdbc:h2:mem:bank")) {
                db.setAutoCommit(false);
                load(db);
                return "refused " + transfer(db)
                        + query(db, """
                                select b.name, count(*), sum(t.amount) from transfer t
                                join account a on a.id = t.source join branch b on b.id = a.branch
                                group by b.name order by 3 desc, 1 limit 3""")
                        + query(db, """
                                select count(*), sum(y.amount) from transfer x
                                join transfer y on y.source = x.target where y.amount > x.amount""")
                        + query(db, "select sum(balance), min(balance), max(balance) from account")
                        + query(db, "select owner, balance from account where owner like 'owner-7%' order by 2 desc, 1 limit 2");
            }
        });
    }

    static void load(Connection db) throws SQLException {
        try (Statement statement = db.createStatement()) {
            statement.execute("""
                    create table branch(id int primary key, name varchar(20));
                    create table account(id int primary key, branch int references branch(id),
                                         owner varchar(20), balance decimal(12, 2));
                    create table transfer(id int primary key, source int, target int, amount decimal(12, 2));
                    create index on account(owner);
                    create index on transfer(source)""");
            statement.execute("insert into branch select x, 'branch-' || x from system_range(1, " + BRANCHES + ")");
        }
        try (PreparedStatement insert = db.prepareStatement("insert into account values (?, ?, ?, 1000)")) {
            for (int id = 0; id < ACCOUNTS; id++) {
                bind(insert, id, 1 + id % BRANCHES, "owner-" + id * 7919 % 10_007).addBatch();
            }
            insert.executeBatch();
        }
        db.commit();
    }

    static int transfer(Connection db) throws SQLException {
        Random random = new Random(1);
        int refused = 0;
        try (PreparedStatement credit = db.prepareStatement("update account set balance = balance + ? where id = ?");
             PreparedStatement debit = db.prepareStatement(
                     "update account set balance = balance - ?1 where id = ?2 and balance >= ?1");
             PreparedStatement record = db.prepareStatement("insert into transfer values (?, ?, ?, ?)")) {
            for (int id = 0; id < TRANSFERS; id++) {
                int source = random.nextInt(ACCOUNTS), target = random.nextInt(ACCOUNTS), amount = random.nextInt(900);
                bind(credit, amount, target).executeUpdate();
                bind(record, id, source, target, amount).executeUpdate();
                if (bind(debit, amount, source).executeUpdate() == 1) {
                    db.commit();
                } else {
                    db.rollback();
                    refused++;
                }
            }
        }
        return refused;
    }

    static PreparedStatement bind(PreparedStatement statement, Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
        return statement;
    }

    static String query(Connection db, String sql) throws SQLException {
        StringBuilder text = new StringBuilder();
        try (Statement statement = db.createStatement(); ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                    text.append(i == 1 ? '\n' : ' ').append(rows.getString(i));
                }
            }
        }
        return text.toString();
    }
}
