package dev.ringfort.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Optional;

/** A role's name with its password. */
public record Account(String username, String password) {
    /** The names of the files, or of a Secret's keys, that hold the two. */
    public static final String USERNAME = "username";

    public static final String PASSWORD = "password";

    /** All that bcrypt looks at. */
    public static final int LONGEST_PASSWORD = 72;

    private static final int RANDOM_BYTES = 16;

    public Account {
        // They may be empty, which is for a login to refuse, but JSON may also leave them out.
        Fields.requirePresent(username, USERNAME);
        Fields.requirePresent(password, PASSWORD);
    }

    public static String randomPassword() {
        byte[] random = new byte[RANDOM_BYTES];
        new SecureRandom().nextBytes(random);
        return HexFormat.of().formatHex(random);
    }

    /** Why nobody could log in with a password, in words that do not give it away. */
    public static Optional<String> flawOf(String password) {
        return password.isEmpty() || password.contains("\0") || password.getBytes(UTF_8).length > LONGEST_PASSWORD
                ? Optional.of("a password has 1 to " + LONGEST_PASSWORD + " bytes, and no NUL")
                : Optional.empty();
    }

    /** A name or a password from a file, without the byte order mark and the line's end that editors add. */
    public static String lineOf(String file) {
        return file.replaceFirst("^\uFEFF", "").replaceFirst("(?<![\r\n])[\r\n]++\\z", "");
    }

    /** Reads HTTP's Authorization header. */
    public static Optional<Account> ofBasic(String header) {
        String[] words = header.split(" ", 2);
        if (words.length < 2 || !words[0].equalsIgnoreCase("Basic")) {
            return Optional.empty();
        }
        try {
            String[] parts = new String(Base64.getDecoder().decode(words[1].strip()), UTF_8).split(":", 2);
            return parts.length < 2 ? Optional.empty() : Optional.of(new Account(parts[0], parts[1]));
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
    }

    String asBasic() {
        return "Basic " + Base64.getEncoder().encodeToString((username + ":" + password).getBytes(UTF_8));
    }

    @Override
    public String toString() {
        return username;
    }
}
