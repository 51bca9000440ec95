package io.podledger.cli.option;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.podledger.aggregate.billing.BillingTerms;
import io.podledger.aggregate.billing.Prices;
import io.podledger.aggregate.billing.PricesFile;
import io.podledger.aggregate.billing.Teams;
import io.podledger.kinds.manifest.SettingsFile;
import io.podledger.kinds.reader.Field;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The teams and the prices that questions are answered under. */
public final class TermsOptions {
    @Option(
            names = "--teams",
            paramLabel = "FILE",
            description = "Other spellings of teams, and the teams of namespaces.")
    private @Nullable Path teams;

    @Option(names = "--prices", paramLabel = "FILE", description = "Hourly rates, which give reports their cost.")
    private @Nullable Path prices;

    private final List<Reloading<?>> followed = new ArrayList<>();

    /** Throws a Failure for a mistake in a file. After that, they are read again as they change. */
    public Supplier<BillingTerms> follow(@Nullable Prices usual) {
        Supplier<Teams> mended = teams == null ? () -> Teams.NONE : follow(teams, "teams", Teams::read);
        Supplier<Prices> rates = prices == null ? null : follow(prices, "rates", PricesFile::read);
        return () -> new BillingTerms(mended.get(), rates == null ? usual : rates.get());
    }

    /** Why a file, as it is now, does not apply. */
    public List<String> troubles() {
        return followed.stream().flatMap(file -> file.trouble().stream()).toList();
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
