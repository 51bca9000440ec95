package io.podledger.aggregate.query;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.podledger.aggregate.store.Row;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Part of a list.
 *
 * @param next the token for the rest, if there is more
 * @param matching how many there are on all pages, where that costs nothing to know
 */
public record Page<T>(
        List<T> items,
        @JsonProperty("continue") @Nullable String next,
        Freshness freshness,
        @Nullable Long matching) {
    public Page(List<T> items, @Nullable String next, Freshness freshness) {
        this(items, next, freshness, null);
    }

    /** Merges what each partition found, given that each looked for one more row than the page takes. */
    public static <T> Page<T> merge(List<Rows<T>> parts, Paging paging) {
        List<Row<T>> rows = parts.stream()
                .flatMap(part -> part.rows().stream())
                .sorted(Comparator.comparing(Row::name))
                .toList();
        List<Row<T>> shown = rows.subList(0, Math.min(rows.size(), paging.limit()));
        return new Page<>(
                shown.stream().map(Row::value).toList(),
                rows.size() > shown.size()
                        ? Paging.token(shown.get(shown.size() - 1).name())
                        : null,
                parts.stream().map(Rows::freshness).reduce(Freshness::and).orElseThrow(),
                parts.stream().allMatch(part -> part.matching() != null)
                        ? Long.valueOf(parts.stream()
                                .mapToLong(part -> requireNonNull(part.matching()))
                                .sum())
                        : null);
    }

    public <R> Page<R> map(Function<T, R> change) {
        return new Page<>(items.stream().map(change).toList(), next, freshness, matching);
    }
}
