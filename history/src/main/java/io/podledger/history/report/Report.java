package io.podledger.history.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.podledger.aggregate.sync.BlindTime;
import io.podledger.aggregate.sync.TimeRange;
import io.podledger.history.past.Basis;
import io.podledger.model.AppRef;
import io.podledger.model.amount.Amount;
import io.podledger.model.amount.Consumption;
import io.podledger.model.amount.Shares;
import io.podledger.model.event.Source;
import io.podledger.model.output.Correction;
import io.podledger.model.span.Span;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What was consumed in a window.
 *
 * @param partial less is known than was asked for; {@code notes} says what
 * @param coverage what the figures cover, by cluster
 * @param blindTotal the part of the total that falls in blind intervals
 * @param prices the digest of those that were applied
 * @param teamsDigest the same of the teams file
 * @param rows how many there are, also where only the first were asked for
 * @param label the key of the one that it is grouped by
 * @param peak the most of each resource at one instant, of all the rows together
 */
public record Report(
        @JsonUnwrapped TimeRange window,
        Basis basis,
        GroupBy groupBy,
        TimeRange.@Nullable Step step,
        String zone,
        boolean partial,
        List<String> notes,
        List<Coverage> coverage,
        List<Item> items,
        Consumption total,
        Consumption blindTotal,
        @Nullable BigDecimal blindShare,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<GroupBy> thenBy,

        @Nullable String currency,
        @Nullable String prices,
        @Nullable Unattributed unattributed,
        long rows,
        @Nullable String label,
        @Nullable Amount peak,
        @JsonUnwrapped @Nullable Sampled sampled,
        @Nullable String teamsDigest) {
    Report with(List<Item> some) {
        return new Report(
                window,
                basis,
                groupBy,
                step,
                zone,
                partial,
                notes,
                coverage,
                some,
                total,
                blindTotal,
                blindShare,
                thenBy,
                currency,
                prices,
                unattributed,
                rows,
                label,
                peak,
                sampled,
                teamsDigest);
    }

    /**
     * Beside what was used: what was placed, and the share of the placed pods' time in which they were sampled.
     */
    public record Sampled(Consumption placed, BigDecimal sampledShare) {
        static Sampled of(ReportSum sum) {
            BigInteger pods = sum.placed().get(Amount.PODS).multiply(BigInteger.valueOf(1000));
            return new Sampled(
                    Consumption.of(sum.placed()),
                    Shares.of(sum.milliseconds().get(Span.SAMPLED).min(pods), pods));
        }
    }

    /** Only the first rows: by name, or else the largest. */
    public record Top(int rows, Order order) {
        public static final int MOST = 10_000;
    }

    public enum Order {
        NAME,
        COST,
        CPU,
        MEMORY,
        GPU
    }

    public enum GroupBy {
        CLUSTER,
        NAMESPACE,
        APPLICATION,
        PARENT,
        TEAM,
        POD,
        /** Each top-level application, with all its descendants. */
        TREE,
        /** Each class of node. */
        NODE,
        QUEUE,
        /** Of the top-level run that it was a part of. */
        OUTCOME,
        /** Each value of one kept label. */
        LABEL
    }

    /**
     * What has no team, and where most of it is.
     *
     * @param share of the total's cpu
     */
    public record Unattributed(@JsonUnwrapped Consumption consumption, BigDecimal share, List<Place> namespaces) {
        public record Place(
                String cluster,
                String namespace,
                @JsonUnwrapped Consumption consumption) {}
    }

    /**
     * With no end, the window goes up to what is known. With no cluster, it takes all.
     *
     * @param within by level, the one row of that level whose parts are wanted
     * @param knownUntil it is answered as if nothing later were known yet
     */
    public record Request(
            @Nullable String cluster,
            @Nullable String namespace,
            Instant since,
            @Nullable Instant until,
            TimeRange.@Nullable Step step,
            ZoneId zone,
            GroupBy groupBy,
            Basis basis,
            List<GroupBy> thenBy,
            @Nullable String team,
            boolean shareIdle,
            @Nullable String name,
            @Nullable String label,
            boolean peak,
            List<String> shareNamespaces,
            Map<GroupBy, String> within,
            @Nullable Instant knownUntil) {

        /** In {@code within}, for the row of what has no queue, parent or outcome. */
        public static final String NONE = "(none)";

        /** Then a row's cost depends on all the others. */
        public boolean shares() {
            return shareIdle || !shareNamespaces.isEmpty();
        }

        /** Its rows, or which spans count, go by that level. */
        boolean restsOn(GroupBy level) {
            return has(level) || within.containsKey(level);
        }

        boolean has(GroupBy level) {
            return groupBy == level || thenBy.contains(level);
        }

        /** Of the levels below a namespace, the one that it has. */
        @Nullable
        GroupBy unit() {
            return Stream.of(GroupBy.POD, GroupBy.APPLICATION, GroupBy.TREE, GroupBy.PARENT)
                    .filter(this::has)
                    .findFirst()
                    .orElse(null);
        }

        boolean isOfAll() {
            return namespace == null && team == null && name == null && within.isEmpty();
        }

        boolean isByTeam() {
            return has(GroupBy.TEAM) || team != null;
        }
    }

    public record Coverage(
            String cluster,
            Source.Origin origin,
            @JsonUnwrapped TimeRange range,
            List<BlindTime.Period> blindIntervals,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Correction> corrections) {}

    /**
     * Whose a row is. A team's row spans clusters and namespaces.
     *
     * @param unattributed the row for what has no team, or no parent
     * @param idle the row for what the nodes had to spare
     */
    public record Owner(
            @Nullable String cluster,
            @Nullable String namespace,
            @Nullable String team,
            @Nullable String group,
            @Nullable String kind,
            @Nullable String name,
            @Nullable String pod,
            @Nullable String uid,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean unattributed,
            @Nullable String nodeClass,

            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean idle,
            @Nullable String queue,
            @Nullable String outcome,
            @Nullable String labelValue) {

        Owner withTeam(@Nullable String named) {
            return new Owner(
                    cluster,
                    namespace,
                    named,
                    group,
                    kind,
                    name,
                    pod,
                    uid,
                    unattributed,
                    nodeClass,
                    idle,
                    queue,
                    outcome,
                    labelValue);
        }

        public @Nullable AppRef application() {
            return group == null || kind == null || name == null ? null : new AppRef(group, kind, name);
        }
    }

    /**
     * A row.
     *
     * @param teams of an application or a pod that had several
     * @param unused what an idle row is for. It is no part of the total's resources
     */
    public record Item(
            @JsonUnwrapped TimeRange range,
            @JsonUnwrapped Owner owner,
            @JsonUnwrapped Consumption consumption,
            @Nullable BigDecimal blindShare,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> teams,

            @Nullable Consumption unused,
            @JsonUnwrapped @Nullable PodEvidence evidence,
            @Nullable Amount peak,
            @JsonUnwrapped @Nullable Sampled sampled) {}
}
