package io.podledger.api.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.podledger.aggregate.query.Grant;
import io.podledger.model.Failure;
import io.podledger.model.Names;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A token file: on each line a token, and then {@code *} or the {@code cluster/namespace} pairs that it is for, its rights and its name. */
public final class Tokens {
    private static final Pattern SYNTAX = Pattern.compile("[A-Za-z0-9._~+/=-]{16,512}");

    private static final String NAME = "name=";
    private static final int MOST_LINES = 50_000;
    private static final int MOST_IN_A_LINE = 200_000;

    private record Entry(String token, Caller caller) {
        boolean isForPeers() {
            return caller.grant().isUnconfined() && caller.mayRead();
        }
    }

    private final List<Entry> entries;

    private Tokens(List<Entry> entries) {
        this.entries = entries;
    }

    /** Throws a Failure that names the line, and never quotes it. */
    public static Tokens parse(String source, String text) {
        var entries = new LinkedHashMap<String, Entry>();
        List<String> lines = text.lines().limit(MOST_LINES + 1).toList();
        if (lines.size() > MOST_LINES || lines.stream().anyMatch(line -> line.length() > MOST_IN_A_LINE)) {
            throw Failure.badInput(source + " is beyond the limit of " + MOST_LINES + " lines, of " + MOST_IN_A_LINE
                    + " characters each");
        }
        for (int i = 0; i < lines.size(); i++) {
            List<String> words = List.of(
                    lines.get(i).replaceFirst("(?s)(^|\\s)#.*", "").strip().split("\\s+", -1));
            String where = source + ": line " + (i + 1) + ": ";
            if (words.get(0).isEmpty()) {
                continue;
            } else if (!SYNTAX.matcher(words.get(0)).matches()) {
                throw Failure.badInput(where
                        + "a token is 16 to 512 letters, digits and ._~+/=-: make one with `openssl rand -hex 24`");
            } else if (entries.containsKey(words.get(0))) {
                throw Failure.badInput(where + "an earlier line has the same token");
            }
            entries.put(words.get(0), new Entry(words.get(0), caller(words, where)));
        }
        if (entries.values().stream().noneMatch(Entry::isForPeers)) {
            throw Failure.badInput(source + " needs a token for *: instances call each other with the first of those");
        }
        return new Tokens(List.copyOf(entries.values()));
    }

    private static Caller caller(List<String> words, String where) {
        var scopes = new ArrayList<Grant.Scope>();
        var rights = EnumSet.noneOf(Right.class);
        String name = "token-"
                + UUID.nameUUIDFromBytes(words.get(0).getBytes(UTF_8))
                        .toString()
                        .substring(0, 6);
        for (String word : words.subList(1, words.size())) {
            if (word.contains("/") || !(word.startsWith("+") || word.startsWith(NAME))) {
                scopes.add(scope(word, where));
            } else if (word.startsWith(NAME)) {
                name = Names.coerce(word.substring(NAME.length()));
            } else {
                rights.add(Stream.of(Right.values())
                        .filter(right -> right.word().equals(word))
                        .findFirst()
                        .orElseThrow(() -> Failure.badInput(where + "the rights are +reserve, +admit and +metrics")));
            }
        }
        if (scopes.isEmpty()) {
            throw Failure.badInput(where + "say what the token is for: * or CLUSTER/NAMESPACE");
        } else if (rights.size() > 1 && rights.contains(Right.METRICS)) {
            throw Failure.badInput(where + "a token with +metrics is for that alone, and takes no other right");
        }
        return new Caller(new Grant(List.copyOf(scopes)), rights, name);
    }

    private static Grant.Scope scope(String word, String where) {
        String[] parts = (word.equals("*") ? "*/*" : word).split("/", -1);
        if (parts.length != 2
                || !Stream.of(parts)
                        .allMatch(part -> part.equals("*") || (Names.isValid(part) && !part.matches(".*[*,].*")))) {
            throw Failure.badInput(where + "expected CLUSTER/NAMESPACE pairs apart by spaces, each part a name or *");
        }
        return new Grant.Scope(parts[0].equals("*") ? null : parts[0], parts[1].equals("*") ? null : parts[1]);
    }

    /** The time that this takes does not tell how much of a guess was right. */
    Optional<Caller> callerOf(String token) {
        byte[] given = token.getBytes(UTF_8);
        return entries.stream()
                .filter(entry -> MessageDigest.isEqual(given, entry.token.getBytes(UTF_8)))
                .map(Entry::caller)
                .findFirst();
    }

    String forPeers() {
        return entries.stream().filter(Entry::isForPeers).findFirst().orElseThrow().token;
    }
}
