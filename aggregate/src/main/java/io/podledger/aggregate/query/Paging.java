package io.podledger.aggregate.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.aggregate.store.Row;
import io.podledger.model.Failure;
import io.podledger.model.amount.Amount;
import java.math.BigInteger;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which part of a list is wanted.
 *
 * @param after the name of the last row of the page before
 */
public record Paging(int limit, @Nullable String after) {
    private static final int DEFAULT_LIMIT = 500;
    public static final int MAX_LIMIT = 10_000;

    /** For a caller in this process. */
    public static final Paging ALL = new Paging(Integer.MAX_VALUE - 1, null);

    public static Paging parse(@Nullable String limit, @Nullable String token) {
        int size = limit == null ? DEFAULT_LIMIT : limit.matches("\\d{1,9}") ? Integer.parseInt(limit) : 0;
        if (size < 1 || size > MAX_LIMIT) {
            throw Failure.badInput("limit must be a whole number from 1 to " + MAX_LIMIT);
        }
        return new Paging(size, token == null || token.isEmpty() ? null : decode(token));
    }

    public static String token(String after) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(("after " + after).getBytes(UTF_8));
    }

    public boolean isAhead(String row) {
        return after == null || row.compareTo(after) > 0;
    }

    /** Of rows in any order, those to be merged into the page. */
    public <T> List<Row<T>> pick(Stream<Row<T>> rows) {
        return rows.filter(row -> isAhead(row.name()))
                .sorted(Comparator.comparing(Row::name))
                .limit(probe())
                .toList();
    }

    /** A row's name that sorts by a figure, and then by its own name. */
    public static String largestFirst(BigInteger figure, String name) {
        String digits = Amount.CAP
                .subtract(figure.min(Amount.CAP).max(Amount.CAP.negate()))
                .toString();
        return "0".repeat(17 - digits.length()) + digits + "/" + name;
    }

    /** One more than the page takes, to learn whether there is a next page. */
    public int probe() {
        return limit + 1;
    }

    private static String decode(String token) {
        String text;
        try {
            text = new String(Base64.getUrlDecoder().decode(token), UTF_8);
        } catch (IllegalArgumentException e) {
            text = "";
        }
        if (!text.startsWith("after ")) {
            throw Failure.badInput("continue must be the token from the page before");
        }
        return text.substring("after ".length());
    }
}
