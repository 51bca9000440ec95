package io.podledger.cli.option;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.aggregate.billing.Prices;
import io.podledger.aggregate.billing.PricesFile;
import io.podledger.aggregate.billing.Teams;
import io.podledger.aggregate.billing.TeamsFile;
import io.podledger.kinds.manifest.SettingsFile;
import io.podledger.kinds.reader.Field;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The teams and the prices that questions are answered under. */
public final class TermsOptions {
    @Option(
            names = "--teams",
            paramLabel = "FILE",
            description = "Other spellings of teams, the teams of namespaces, and budgets.")
    private @Nullable Path teams;

    @Option(names = "--prices", paramLabel = "FILE", description = "Hourly rates, which give reports their cost.")
    private @Nullable Path prices;

    private final List<Reloading<?>> followed = new ArrayList<>();

    /** Throws a Failure for a mistake in a file. After that, they are read again as they change. */
    public Supplier<BillingTerms> follow(@Nullable Prices usual) {
        Supplier<Function<ZoneId, Teams>> mended =
                teams == null ? () -> zone -> Teams.NONE : follow(teams, "teams", TermsOptions::inAnyZone);
        Supplier<Prices> rates = prices == null ? null : follow(prices, "rates", PricesFile::read);
        return () -> {
            Prices now = rates == null ? usual : rates.get();
            return new BillingTerms(mended.get().apply(BillingTerms.zoneOf(now)), now);
        };
    }

    /** The file's dates are in the zone of the prices, which change by themselves. */
    private static Function<ZoneId, Teams> inAnyZone(Field document) {
        Teams checked = TeamsFile.read(document, ZoneOffset.UTC);
        var byZone = new ConcurrentHashMap<ZoneId, Teams>();
        return checked.changes().isEmpty()
                ? zone -> checked
                : zone -> byZone.computeIfAbsent(zone, none -> TeamsFile.read(document, zone));
    }

    /** Why a file, as it is now, does not apply. */
    public List<String> troubles() {
        return followed.stream().flatMap(file -> file.trouble().stream()).toList();
    }

    public static Prices pricesIn(Path file) {
        return new TermsOptions().follow(file, "rates", PricesFile::read).get();
    }

    public static Prices ofTheDemo() {
        return SettingsFile.read(
                requireNonNull(TermsOptions.class.getResourceAsStream("/demo-prices.yaml")),
                "the demo's prices",
                "rates",
                PricesFile::read);
    }

    private <T> Supplier<T> follow(Path file, String what, Function<Field, T> reader) {
        var read = new Reloading<>(
                List.of(file),
                texts -> SettingsFile.read(
                        new ByteArrayInputStream(texts.get(0).getBytes(UTF_8)), file.toString(), what, reader));
        followed.add(read);
        return read;
    }
}
