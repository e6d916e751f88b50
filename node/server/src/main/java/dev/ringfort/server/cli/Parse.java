package dev.ringfort.server.cli;

import dev.ringfort.admin.Throughput;
import dev.ringfort.server.shell.Printable;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.event.Level;

/** Reads the kinds of value that options take. Each throws an {@link IllegalArgumentException} for the user to read. */
final class Parse {
    private static final Pattern HOST_NAME = Pattern.compile("[\\w.-]*[A-Za-z][\\w.-]*");
    private static final Pattern QUANTITY =
            Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?) ?(?:([KMGT])(i)?)?B?", Pattern.CASE_INSENSITIVE);
    private static final Pattern HOST_ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final int LONGEST_NAME = 255;
    private static final int HIGHEST_PORT = 65_535;

    private Parse() {}

    /** A datacenter's, a rack's or a cluster's. */
    static String name(String text) {
        if (text.isEmpty()
                || text.length() > LONGEST_NAME
                || !Printable.of(text).equals(text)) {
            throw new IllegalArgumentException("a name has 1 to " + LONGEST_NAME + " printable characters");
        }
        if (text.chars().anyMatch(c -> c != ' ' && Character.isSpaceChar(c))) {
            throw new IllegalArgumentException("'" + text + "' holds a no-break or other special space; retype it");
        }
        return text;
    }

    static Path path(String text) {
        if (text.isEmpty()) {
            throw new IllegalArgumentException("the path is empty");
        }
        if (text.equals("~") || text.startsWith("~/")) {
            throw new IllegalArgumentException("only a shell expands the ~ in '" + text + "'; write the whole path");
        }
        return Path.of(text);
    }

    static boolean flag(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on", "1" -> true;
            case "false", "no", "off", "0" -> false;
            default -> throw new IllegalArgumentException("'" + text + "' is neither true nor false");
        };
    }

    static Level logLevel(String text) {
        return Arrays.stream(Level.values())
                .filter(level -> level.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("'" + text + "' is none of error, warn, info, debug and trace"));
    }

    /** Reads a quantity as Kubernetes writes it: {@code 4Gi} is a power of two, and {@code 4G} one of ten. */
    static long size(String text) {
        Matcher quantity = QUANTITY.matcher(text);
        if (!quantity.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a size such as 512Mi or 4Gi");
        }
        String prefix = quantity.group(2);
        int power = prefix == null ? 0 : "KMGT".indexOf(prefix.toUpperCase(Locale.ROOT)) + 1;
        return (long)
                (Double.parseDouble(quantity.group(1)) * Math.pow(quantity.group(3) == null ? 1000 : 1024, power));
    }

    static Duration millis(String text) {
        if (!text.matches("[0-9]{1,10}")) {
            throw new IllegalArgumentException("'" + text + "' is not a whole number of milliseconds, such as 500");
        }
        return Duration.ofMillis(Long.parseLong(text));
    }

    static long throughput(String text) {
        long bytes = size(text);
        if (bytes != 0 && bytes < Throughput.LEAST) {
            throw new IllegalArgumentException(
                    "'" + text + "' is less than 64Ki a second; give a unit, as in 100Mi, or 0 for no limit");
        }
        return bytes;
    }

    static UUID hostId(String text) {
        if (!HOST_ID.matcher(text).matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a host id; `ringfort admin status` shows them");
        }
        return UUID.fromString(text);
    }

    /** A host id or an address, each in its one spelling. */
    static String member(String text) {
        return HOST_ID.matcher(text).matches()
                ? hostId(text).toString()
                : address(text).getHostAddress();
    }

    static int port(String text) {
        if (!text.matches("[1-9][0-9]{0,4}") || Integer.parseInt(text) > HIGHEST_PORT) {
            throw new IllegalArgumentException("'" + text + "' is not a port from 1 to " + HIGHEST_PORT);
        }
        return Integer.parseInt(text);
    }

    /** They are not looked up here: a seed's name may come to exist only after this node has started. */
    static List<String> hosts(String text) {
        return text.isEmpty()
                ? List.of()
                : Arrays.stream(text.split(",", -1))
                        .map(String::strip)
                        .map(Parse::host)
                        .toList();
    }

    /** Looks a name up, and keeps only its address. */
    static InetAddress address(String text) {
        return InetAddress.ofLiteral(namedAddress(text).getHostAddress());
    }

    /** Keeps the name too, for a certificate to be checked against. */
    static InetAddress namedAddress(String text) {
        try {
            return InetAddress.getByName(host(text));
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException("found no address for '" + text + "'", e);
        }
    }

    static InetAddress listenAddress(String text) {
        InetAddress address = address(text);
        if (address.isAnyLocalAddress() || address.isMulticastAddress()) {
            throw new IllegalArgumentException(
                    "other nodes and drivers are told to connect to this address, so it cannot be " + text
                            + "; give one of this machine's own addresses");
        }
        return address;
    }

    /** Why a file could not be read, which the JDK leaves out of the two commonest messages. */
    static String reason(IOException failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "there is no such file";
            case AccessDeniedException _ -> "permission denied";
            default -> String.valueOf(failure.getMessage());
        };
    }

    private static String host(String text) {
        if (!HOST_NAME.matcher(text).matches()
                && !NetUtil.isValidIpV4Address(text)
                && !NetUtil.isValidIpV6Address(text)) {
            throw new IllegalArgumentException("'%s' is not a host name or an address%s"
                    .formatted(text, text.matches(".+:\\d+") ? "; leave out the port" : ""));
        }
        return text;
    }
}
