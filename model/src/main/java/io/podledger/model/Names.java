package io.podledger.model;

/** What may be a segment of a key. */
public final class Names {
    public static final int MAX_LENGTH = 253;
    public static final String RULE = "1 to " + MAX_LENGTH + " characters, with no slash, space or control character";

    /** Stands for the namespace of objects that have none. */
    public static final String CLUSTER_SCOPE = "_cluster";

    private Names() {}

    public static boolean isValid(String name) {
        boolean valid = !name.isEmpty() && name.length() <= MAX_LENGTH;
        for (int i = 0; valid && i < name.length(); i += Character.charCount(name.codePointAt(i))) {
            valid = !isForbidden(name.codePointAt(i));
        }
        return valid;
    }

    public static String require(String name, String what) {
        if (!isValid(name)) {
            throw new ProblemException(what, "expected " + RULE);
        }
        return name;
    }

    /** Makes a key segment of text that Kubernetes does not validate, such as an owner's name. */
    public static String coerce(String text) {
        if (isValid(text)) {
            return text;
        }
        var name = new StringBuilder();
        text.codePoints().limit(MAX_LENGTH / 2).forEach(c -> name.appendCodePoint(isForbidden(c) ? '_' : c));
        return name.isEmpty() ? "_" : name.toString();
    }

    private static boolean isForbidden(int c) {
        return c == '/'
                || c == ' '
                || Character.isISOControl(c)
                || (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE);
    }
}
