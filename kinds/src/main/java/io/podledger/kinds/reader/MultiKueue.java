package io.podledger.kinds.reader;

/** Kueue's way to run a job in another cluster. The job's own operator then leaves the object here alone. */
public final class MultiKueue {
    private MultiKueue() {}

    public static boolean manages(Field holder) {
        return holder.get("managedBy").text("").equals("kueue.x-k8s.io/multikueue");
    }
}
