package io.podledger.aggregate.store.account;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * The end of an account's name: whose its figures are, and where they are placed.
 *
 * @param inherited its pods name no team, so they move when their application's does
 * @param nodeClass absent for what is on no node, or on one that is not known
 */
public record Payer(
        @Nullable String team, boolean inherited, @Nullable String nodeClass) {
    public static Payer parse(String text) {
        int space = text.indexOf(' ');
        String team = text.substring(1, space < 0 ? text.length() : space);
        return new Payer(
                team.isEmpty() ? null : team, text.charAt(0) == '~', space < 0 ? null : text.substring(space + 1));
    }

    @Override
    public String toString() {
        return (inherited ? "~" : "=") + requireNonNullElse(team, "") + (nodeClass == null ? "" : " " + nodeClass);
    }
}
