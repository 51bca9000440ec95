package io.podledger.model.span;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.podledger.model.GroupKind;
import io.podledger.model.Position;
import io.podledger.model.Schema;
import io.podledger.model.Versioned;
import io.podledger.model.event.Source;
import io.podledger.model.output.Completion;
import io.podledger.model.output.Correction;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A value of the {@code spans} topic that is no span. It says how far a partition's spans can be trusted. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@Schema(1)
public sealed interface ControlRecord extends Versioned {

    String cluster();

    /** Unique on its partition. */
    String subject();

    /** Where a span's key has its namespace, this has nothing. */
    default String key() {
        return cluster() + "//" + subject();
    }

    static boolean isKeyOfOne(String key) {
        return key.startsWith("/", key.indexOf('/') + 1);
    }

    /**
     * Ends each transaction. A day's last is kept, and so tells how far back the topic reaches.
     *
     * @param asOf the spans before it reflect every change observed up to this time
     * @param finalUntil what they say of the time before this will not change
     * @param horizon the history before this is no longer kept
     */
    @JsonTypeName("watermark")
    record Watermark(String cluster, Instant asOf, Instant finalUntil, Instant horizon, Position position)
            implements ControlRecord {
        @Override
        public String subject() {
            return "watermark/" + LocalDate.ofInstant(asOf, ZoneOffset.UTC);
        }
    }

    /** Written once. While the topic has it, it has all the spans from that time on. */
    @JsonTypeName("start")
    record Start(String cluster, Instant since) implements ControlRecord {
        @Override
        public String subject() {
            return "start/" + since.toEpochMilli();
        }
    }

    /**
     * What was followed, and since when.
     *
     * @param opened when the first sync closed; absent until all of it has been published
     * @param scopes the earliest first; empty while the namespaces watched have never changed
     * @param followedSince for nodes and claims
     */
    @JsonTypeName("coverage")
    record Coverage(
            String cluster,
            Source source,
            @Nullable Instant opened,
            Watches watches,
            List<WatchScope> scopes,
            Map<GroupKind, Instant> followedSince,
            List<LabelChange> labelChanges,
            @Nullable Upgraded upgraded)
            implements ControlRecord {
        @Override
        public String subject() {
            return "coverage";
        }
    }

    /** A time in which changes to a kind were not seen as they happened. */
    @JsonTypeName("blind")
    record Blind(String cluster, GroupKind kind, Instant since, Instant until) implements ControlRecord {
        @Override
        public String subject() {
            return "blind/" + kind + "/" + since.toEpochMilli() + "/" + until.toEpochMilli();
        }
    }

    /** After one for the clock, no earlier span of the partition counts beyond its time. */
    @JsonTypeName("correction")
    record Corrected(String cluster, Correction correction) implements ControlRecord {
        @Override
        public String subject() {
            return "correction/" + correction.at().toEpochMilli() + "/" + correction.cause() + "/"
                    + correction.since().toEpochMilli() + "/" + requireNonNullElse(correction.namespace(), "");
        }
    }

    /** The fold had lost track of a namespace's spans. Those before this record that are still open ended at that time. */
    @JsonTypeName("reopened")
    record Reopened(String cluster, String namespace, Instant at) implements ControlRecord {
        @Override
        public String subject() {
            return "reopened/" + namespace + "/" + at.toEpochMilli();
        }
    }

    /** The spans of that time were worked out anew, and cut at its edges. */
    @JsonTypeName("rebuilt")
    record Rebuilt(String cluster, Instant since, Instant until) implements ControlRecord {
        @Override
        public String subject() {
            return "rebuilt/" + since.toEpochMilli() + "/" + until.toEpochMilli();
        }
    }

    /** A run that an earlier release announced, and kept in its store. The topic of completions may have lost it since. */
    @JsonTypeName("run")
    record Announced(String cluster, Completion completion) implements ControlRecord {
        @Override
        public String subject() {
            return "run/" + completion.id();
        }
    }
}
