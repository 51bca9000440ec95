package io.podledger.cli.option;

import static java.util.Objects.requireNonNullElse;

import io.podledger.aggregate.sync.LedgerConfig;
import io.podledger.audit.replay.BookedDays;
import io.podledger.kafka.SettingsLog;
import io.podledger.kafka.Tail;
import io.podledger.model.Failure;
import io.podledger.model.event.InstallationSettings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

public final class HistoryOptions {
    @Option(
            names = "--history-days",
            paramLabel = "N",
            description = "How long the installation keeps the past. Default: as it has been, or "
                    + LedgerConfig.DEFAULT_DAYS)
    private @Nullable Integer days;

    @Mixin
    public ChangeSettingsOption change;

    private boolean recorded;

    /** Before anything is started or stored. */
    public void validate() {
        if (days != null && (days < 1 || days > 36_500)) {
            throw Failure.badInput("--history-days must be from 1 to 36500");
        }
    }

    /** The installation's, which this may lengthen. Throws a Failure if it would shorten it by mistake. */
    public LedgerConfig wanted(Tail.Opener topics) {
        Integer kept = new SettingsLog(topics)
                .read()
                .map(InstallationSettings::historyDays)
                .orElse(null);
        long had = kept == null ? BookedDays.of(topics) : kept;
        int wanted = requireNonNullElse(days, kept == null ? (int) Math.max(had, LedgerConfig.DEFAULT_DAYS) : kept);
        if (wanted < had && !change.given) {
            throw Failure.badInput("this installation keeps " + had + " days of history, and --history-days " + wanted
                    + " would delete the rest for good: leave it out, or add --change-settings if that is meant");
        }
        recorded = kept != null && wanted == kept;
        return LedgerConfig.forDays(wanted);
    }

    /** Makes it the installation's. */
    public void record(Tail.Opener topics, LedgerConfig config) {
        if (!recorded) {
            new SettingsLog(topics)
                    .write(new InstallationSettings((int) config.retention().toDays()));
        }
    }
}
