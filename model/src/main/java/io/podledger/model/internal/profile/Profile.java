package io.podledger.model.internal.profile;

import io.podledger.model.AppRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is kept of an application beside its figures.
 *
 * @param fromMembers the latest tags of its pods and its children
 * @param tags as they are shown: its own, and else those, its ancestors' or its namespace's
 * @param topLevel absent if that is the application itself
 * @param failure the latest in its tree, since its run began
 * @param aliases names under which pods of it may have been put
 */
public record Profile(
        Tags fromMembers,
        Tags tags,
        @Nullable AppRef topLevel,
        @Nullable Cause failure,
        List<AppRef> aliases) {
    public static final Profile NEW = new Profile(Tags.NONE, Tags.NONE, null, null, List.of());

    public Profile withMember(Tags member) {
        Tags merged = member.orElse(fromMembers);
        return merged.equals(fromMembers) ? this : new Profile(merged, tags, topLevel, failure, aliases);
    }

    public Profile shownAs(Tags shown, @Nullable AppRef top) {
        return new Profile(fromMembers, shown, top, failure, aliases);
    }

    public Profile failedBy(@Nullable Cause cause) {
        return cause == null ? this : new Profile(fromMembers, tags, topLevel, cause.after(failure), aliases);
    }

    public Profile inANewRun() {
        return new Profile(fromMembers, tags, topLevel, null, aliases);
    }

    public Profile alsoKnownAs(List<AppRef> names) {
        return new Profile(fromMembers, tags, topLevel, failure, names);
    }
}
