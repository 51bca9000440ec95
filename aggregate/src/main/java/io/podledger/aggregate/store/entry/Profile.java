package io.podledger.aggregate.store.entry;

import static java.util.Objects.requireNonNullElse;

import io.podledger.model.AppRef;
import io.podledger.model.Stored;
import io.podledger.model.facts.Cause;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of an application beside its figures.
 *
 * @param fromMembers the latest tags of its pods and its children
 * @param tags as they are shown: its own, and else those, its ancestors' or its namespace's
 * @param topLevel absent if that is the application itself
 * @param failure the latest in its tree, since its run began
 * @param aliases names under which pods of it may have been put
 * @param ownTeam what its object names, or last named: its pods may outlast that
 * @param payer the team of those of its pods that name none: its own, its ancestors' or its namespace's
 */
@Stored("fromMembers tags topLevel failure aliases ownTeam payer marks")
public record Profile(
        Tags fromMembers,
        Tags tags,
        @Nullable AppRef topLevel,
        @Nullable Cause failure,
        List<AppRef> aliases,
        @Nullable String ownTeam,
        @Nullable String payer,
        @Nullable RunMarks marks) {
    public static final Profile NEW = new Profile(Tags.NONE, Tags.NONE, null, null, List.of(), null, null, null);

    public Profile withMember(Tags member) {
        Tags merged = member.orElse(fromMembers);
        return merged.equals(fromMembers)
                ? this
                : new Profile(merged, tags, topLevel, failure, aliases, ownTeam, payer, marks);
    }

    public Profile naming(@Nullable String team) {
        return new Profile(fromMembers, tags, topLevel, failure, aliases, team, payer, marks);
    }

    public Profile shownAs(Tags shown, @Nullable AppRef top, @Nullable String paidBy) {
        return new Profile(fromMembers, shown, top, failure, aliases, ownTeam, paidBy, marks);
    }

    public Profile failedBy(@Nullable Cause cause) {
        return cause == null
                ? this
                : new Profile(fromMembers, tags, topLevel, cause.after(failure), aliases, ownTeam, payer, marks);
    }

    public Profile inANewRun() {
        return new Profile(fromMembers, tags, topLevel, null, aliases, ownTeam, payer, marks);
    }

    public Profile alsoKnownAs(List<AppRef> names) {
        return new Profile(fromMembers, tags, topLevel, failure, names, ownTeam, payer, marks);
    }

    public RunMarks run() {
        return requireNonNullElse(marks, RunMarks.NONE);
    }

    public Profile marked(UnaryOperator<RunMarks> change) {
        RunMarks changed = change.apply(run());
        return changed.equals(run())
                ? this
                : new Profile(fromMembers, tags, topLevel, failure, aliases, ownTeam, payer, changed);
    }
}
