package io.podledger.history.table;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** One connection, for one thread. Its temporary tables are its own. Each method throws a Failure for what is no bug. */
public final class Session implements AutoCloseable {

    public interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    public interface Visitor {
        void visit(ResultSet row) throws SQLException;
    }

    /** Appends the columns of one row. */
    public interface Writer<T> {
        void write(DuckDBAppender row, T value) throws SQLException;
    }

    private interface Call<T> {
        T run() throws SQLException;
    }

    private final Database database;
    private final DuckDBConnection connection;
    private final Duration limit;

    Session(Database database, DuckDBConnection connection, Duration limit) {
        this.database = database;
        this.connection = connection;
        this.limit = limit;
    }

    public void execute(String template, Object... arguments) {
        call(() -> {
            try (PreparedStatement statement = prepare(Sql.of(template, arguments))) {
                return statement.execute();
            }
        });
    }

    public void forEach(Sql query, Visitor visitor) {
        call(() -> {
            try (PreparedStatement statement = prepare(query);
                    ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    visitor.visit(rows);
                }
                return rows;
            }
        });
    }

    public <T> List<T> list(Sql query, Reader<T> reader) {
        var rows = new ArrayList<T>();
        forEach(query, row -> rows.add(reader.read(row)));
        return rows;
    }

    /** It is read as it is asked for, until the session's next statement. */
    public <T> Iterator<T> stream(Sql query, Reader<T> reader) {
        ResultSet rows = call(() -> prepare(query).executeQuery());
        return new Iterator<>() {
            private boolean more = call(rows::next);

            @Override
            public boolean hasNext() {
                return more;
            }

            @Override
            public T next() {
                T row = call(() -> reader.read(rows));
                more = call(rows::next);
                return row;
            }
        };
    }

    /** Makes a temporary table of some values. */
    public <T> void table(String name, String columns, Iterable<T> rows, Writer<T> writer) {
        execute("CREATE OR REPLACE TEMP TABLE " + name + " (" + columns + ")");
        append(name, rows, writer);
    }

    /** To a temporary table. */
    public <T> void append(String table, Iterable<T> rows, Writer<T> writer) {
        call(() -> {
            try (DuckDBAppender appender = connection.createAppender("temp", DuckDBConnection.DEFAULT_SCHEMA, table)) {
                for (T row : rows) {
                    writer.write(appender.beginRow(), row);
                    appender.endRow();
                }
                return appender.flush();
            }
        });
    }

    /** All of it, or none. */
    void inTransaction(Runnable work) {
        execute("BEGIN");
        try {
            work.run();
        } catch (RuntimeException e) {
            if (database.health() == Database.Health.SOUND) {
                execute("ROLLBACK");
            }
            throw e;
        }
        execute("COMMIT");
    }

    private PreparedStatement prepare(Sql sql) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql.text());
        statement.setQueryTimeout((int) limit.toSeconds());
        for (int i = 0; i < sql.values().size(); i++) {
            statement.setObject(i + 1, sql.values().get(i));
        }
        return statement;
    }

    private <T> T call(Call<T> call) {
        try {
            return call.run();
        } catch (SQLException e) {
            throw database.failure(e, limit);
        }
    }

    @Override
    public void close() {
        database.closed(this);
        try {
            connection.close();
        } catch (SQLException e) {
            // All that it had done is done.
        }
    }
}
