package io.podledger.api.route;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.aggregate.billing.Teams;
import io.podledger.aggregate.query.Paging;
import io.podledger.aggregate.query.usage.Listing;
import io.podledger.aggregate.query.usage.Selection;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.history.past.Basis;
import io.podledger.history.report.Report;
import io.podledger.history.runs.CompletionQueries;
import io.podledger.model.Failure;
import io.podledger.model.Names;
import io.podledger.model.output.Completion;
import java.time.Instant;
import java.time.ZoneId;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The parameters of a request, whether it came over HTTP or from a command that reads files. */
public record Question(Map<String, String> parameters) {
    private static final String LABEL = "label:";

    /** Those of the given names and values whose value is not null. */
    public static Map<String, String> parameters(@Nullable Object... namesAndValues) {
        var parameters = new HashMap<String, String>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            if (namesAndValues[i + 1] != null) {
                parameters.put(String.valueOf(namesAndValues[i]), String.valueOf(namesAndValues[i + 1]));
            }
        }
        return parameters;
    }

    public @Nullable String optional(String name) {
        String value = parameters.get(name);
        return value == null || value.isEmpty() ? null : value;
    }

    public Question with(String name, String value) {
        var changed = new HashMap<>(parameters);
        changed.put(name, value);
        return new Question(changed);
    }

    public boolean isTrue(String name) {
        String value = requireNonNullElse(optional(name), "false");
        if (!value.equals("true") && !value.equals("false")) {
            throw Failure.badInput(name + " must be true or false");
        }
        return value.equals("true");
    }

    /** A name that becomes part of a key. */
    public @Nullable String optionalName(String name) {
        String value = optional(name);
        if (value != null && !Names.isValid(value)) {
            throw Failure.badInput((name.equals("ns") ? "namespace" : name) + " must be " + Names.RULE);
        }
        return value;
    }

    public String name(String name) {
        String value = optionalName(name);
        if (value == null) {
            throw Failure.badInput(name + " is missing");
        }
        return value;
    }

    /** Absent for all of a report's rows. */
    public Report.@Nullable Top top() {
        String rows = optional("top");
        Report.Order order = choice("sortBy", Report.Order.class);
        if (rows == null && order != null) {
            throw Failure.badInput("sortBy picks the rows for top: give that too");
        } else if (rows != null && !(rows.matches("[1-9]\\d{0,8}") && Integer.parseInt(rows) <= Report.Top.MOST)) {
            throw Failure.badInput("top must be a whole number from 1 to " + Report.Top.MOST);
        }
        return rows == null
                ? null
                : new Report.Top(Integer.parseInt(rows), requireNonNullElse(order, Report.Order.CPU));
    }

    /** With the zone of the prices, if it names none itself. */
    public Question under(BillingTerms terms) {
        ZoneId usual = terms.prices() == null ? null : terms.prices().zone();
        return usual == null || optional("zone") != null ? this : with("zone", usual.getId());
    }

    public Report.Request report(Instant now, boolean byPod) {
        Instant since = since(now);
        String label = Stream.of(levelsAsTyped())
                .filter(level -> level.startsWith(LABEL))
                .map(level -> level.substring(LABEL.length()))
                .findFirst()
                .orElse(null);
        List<Report.GroupBy> levels = byPod ? List.of(Report.GroupBy.POD) : levels();
        if (optional("name") != null
                && Stream.of(Report.GroupBy.APPLICATION, Report.GroupBy.TREE, Report.GroupBy.PARENT, Report.GroupBy.POD)
                        .noneMatch(levels::contains)) {
            throw Failure.badInput("name picks among the rows, so group by application, tree or parent");
        }
        return new Report.Request(
                optionalName("cluster"),
                optionalName("namespace"),
                since,
                time("until", now),
                choice("step", TimeRange.Step.class),
                requireNonNullElse(zone(), ZoneId.of("UTC")),
                levels.get(0),
                requireNonNullElse(choice("basis", Basis.class), Basis.HELD),
                levels.subList(1, levels.size()),
                optionalName("team"),
                isTrue("shareIdle"),
                optionalName("name"),
                label,
                isTrue("peak"),
                names("shareNamespaces"),
                within(),
                time("knownUntil", now));
    }

    private Map<Report.GroupBy, String> within() {
        var rows = new EnumMap<Report.GroupBy, String>(Report.GroupBy.class);
        for (String level : List.of("Application", "Tree", "Parent", "Queue", "Outcome", "Node")) {
            Optional.ofNullable(optional("of" + level))
                    .ifPresent(row -> rows.put(constant("", level, Report.GroupBy.class), row));
        }
        return rows;
    }

    CompletionQueries.View completionView() {
        return new CompletionQueries.View(
                optional("search"),
                isTrue("topLevel"),
                requireNonNullElse(choice("sortBy", CompletionQueries.Order.class), CompletionQueries.Order.LATEST));
    }

    private List<String> names(String name) {
        String text = optional(name);
        return text == null
                ? List.of()
                : Stream.of(text.strip().split("\\s*,\\s*", -1))
                        .map(one -> with(name, one).name(name))
                        .distinct()
                        .sorted()
                        .toList();
    }

    private String[] levelsAsTyped() {
        return requireNonNullElse(optional("groupBy"), "namespace").strip().split("\\s*,\\s*", -1);
    }

    private List<Report.GroupBy> levels() {
        var levels = new LinkedHashSet<Report.GroupBy>();
        for (String level : levelsAsTyped()) {
            if (level.equalsIgnoreCase("label")
                    || level.equals(LABEL)
                    || (level.startsWith(LABEL) && levels.contains(Report.GroupBy.LABEL))) {
                throw Failure.badInput("groupBy may have one label, written as label:KEY");
            }
            levels.add(
                    level.startsWith(LABEL) ? Report.GroupBy.LABEL : constant("groupBy", level, Report.GroupBy.class));
        }
        if (Stream.of(Report.GroupBy.APPLICATION, Report.GroupBy.TREE, Report.GroupBy.PARENT)
                        .filter(levels::contains)
                        .count()
                > 1) {
            throw Failure.badInput("groupBy may have only one of application, tree and parent");
        }
        return List.copyOf(levels);
    }

    Instant since(Instant now) {
        Instant since = time("since", now);
        if (since == null) {
            throw Failure.badInput("since is missing: say when the window starts, such as 2026-03-01 or 7d");
        }
        return since;
    }

    int points() {
        String value = requireNonNullElse(optional("points"), "120");
        if (!value.matches("[1-9]\\d{0,3}") || Integer.parseInt(value) > TimeRange.MAX_STEPS) {
            throw Failure.badInput("points must be a whole number from 1 to " + TimeRange.MAX_STEPS);
        }
        return Integer.parseInt(value);
    }

    Listing listing() {
        return new Listing(
                requireNonNullElse(optional("search"), "").toLowerCase(Locale.ROOT),
                requireNonNullElse(choice("sortBy", Listing.Order.class), Listing.Order.NAME),
                paging());
    }

    Selection selection() {
        return Selection.parse(optionalName("team"), optional("labelSelector"));
    }

    public CompletionQueries.Filter completionFilter(Teams teams, Instant now) {
        return new CompletionQueries.Filter(
                optionalName("namespace"),
                optional("kind"),
                optional("name"),
                choice("outcome", Completion.Outcome.class),
                time("since", now),
                selection().under(teams),
                time("until", now));
    }

    Paging paging() {
        return Paging.parse(optional("limit"), optional("continue"));
    }

    public <E extends Enum<E>> @Nullable E choice(String name, Class<E> type) {
        String value = optional(name);
        return value == null ? null : constant(name, value, type);
    }

    private static <E extends Enum<E>> E constant(String name, String value, Class<E> type) {
        List<E> choices = List.of(type.getEnumConstants());
        return choices.stream()
                .filter(choice -> choice.name().equalsIgnoreCase(value))
                .findFirst()
                .orElseThrow(() -> Failure.badInput(
                        name + " must be one of " + choices.toString().toLowerCase(Locale.ROOT)));
    }

    /** A window from a day or a month until the same is all of that day or month. */
    public @Nullable Instant time(String name, Instant now) {
        String value = optional(name);
        if (value == null) {
            return null;
        }
        boolean whole = name.equals("until")
                && value.strip()
                        .equalsIgnoreCase(
                                requireNonNullElse(optional("since"), "").strip());
        return whole ? TimeParser.endOf(name, value, zone(), now) : TimeParser.parse(name, value, zone(), now);
    }

    @Nullable
    ZoneId zone() {
        String value = optional("zone");
        return value == null ? null : TimeParser.zone(value);
    }
}
