package io.podledger.aggregate.query;

/**
 * Something that is amiss with the installation, and that no cluster's books show.
 *
 * @param changesCost a report could come out otherwise
 * @param detail names instances or files, and so is only for a caller who may see everything
 */
public record Caveat(boolean changesCost, String text, String detail) {
    public String shownTo(Grant grant) {
        return grant.isUnconfined() && !detail.isEmpty() ? text + ": " + detail : text;
    }
}
