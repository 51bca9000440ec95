package io.podledger.model.output;

import io.podledger.model.GroupKind;
import io.podledger.model.Position;
import io.podledger.model.Schema;
import io.podledger.model.Versioned;
import io.podledger.model.event.KindStatus;
import io.podledger.model.event.Source;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A value of the {@code heartbeats} topic: how far and how fresh one partition of one cluster is.
 *
 * @param asOf the ledger's clock
 * @param synced every total of the partition has been published
 * @param unreadSince the figures lack events that could not be read
 */
@Schema(1)
public record HeartbeatRecord(
        String cluster,
        Instant asOf,
        boolean synced,
        long epoch,
        Source source,
        Map<GroupKind, KindStatus> kinds,
        @Nullable Long clockSkewSeconds,
        Position position,
        @Nullable Instant unreadSince,
        @Nullable Correction lastCorrection)
        implements Versioned {}
