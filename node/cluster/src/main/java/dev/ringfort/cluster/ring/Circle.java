package dev.ringfort.cluster.ring;

import dev.ringfort.core.data.Token;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Some owners' tokens in order. A position names a token, and the range that ends with it. Immutable. */
final class Circle {
    private static final double TOKEN_SPACE = 0x1p64;

    /** Racks are numbered, so that a walk compares no names. */
    private record Seat(Token token, Owner owner, int ownerIndex, int rack) {}

    private final List<Seat> seats = new ArrayList<>();
    private final List<Token> tokens;
    private final int ownerCount;
    private final int rackCount;

    private Circle(List<Owner> owners, Function<Owner, String> rackOf) {
        Map<String, Integer> racks = new HashMap<>();
        for (int index = 0; index < owners.size(); index++) {
            Owner owner = owners.get(index);
            int rack = racks.computeIfAbsent(rackOf.apply(owner), _ -> racks.size());
            for (Token token : owner.tokens()) {
                seats.add(new Seat(token, owner, index, rack));
            }
        }
        seats.sort(Comparator.comparing(Seat::token));
        tokens = seats.stream().map(Seat::token).toList();
        ownerCount = owners.size();
        rackCount = racks.size();
    }

    /** The owners must be of one datacenter, and each must have a token. */
    static Circle overRacks(List<Owner> owners) {
        return new Circle(owners, owner -> owner.location().rack());
    }

    /** Each owner must have a token. */
    static Circle ignoringRacks(List<Owner> owners) {
        return new Circle(owners, _ -> "");
    }

    List<Token> tokens() {
        return tokens;
    }

    int size() {
        return seats.size();
    }

    int rackCount() {
        return rackCount;
    }

    Owner owner(int position) {
        return seats.get(position).owner();
    }

    /** The owner's place in the list that the circle was made from. */
    int ownerIndex(int position) {
        return seats.get(position).ownerIndex();
    }

    int rack(int position) {
        return seats.get(position).rack();
    }

    int before(int position) {
        return (position == 0 ? size() : position) - 1;
    }

    /** The range that holds the token. */
    int positionOf(Token token) {
        int found = Collections.binarySearch(tokens, token);
        int position = found >= 0 ? found : -found - 1;
        return position == size() ? 0 : position;
    }

    /** The range's part of all tokens, from 0 to 1. */
    double width(int position) {
        long span = tokens.get(position).value() - tokens.get(before(position)).value();
        return span / TOKEN_SPACE + (span <= 0 ? 1 : 0);
    }

    /** The token that lies this fraction of the way through the range. */
    Token within(int position, double fraction) {
        long halfway = (long) (width(position) * fraction * TOKEN_SPACE / 2);
        return new Token(tokens.get(before(position)).value() + 2 * halfway);
    }

    /**
     * The positions of the range's replicas, clockwise. The walk takes the first node of each rack, and a further node
     * of a rack only for those copies that exceed the number of racks.
     */
    int[] replicas(int range, int factor) {
        int[] chosen = new int[Math.min(factor, ownerCount)];
        int spareCopies = factor - rackCount;
        for (int count = 0, position = range; count < chosen.length; position = (position + 1) % size()) {
            boolean newOwner = true;
            boolean newRack = true;
            for (int i = 0; i < count; i++) {
                newOwner &= ownerIndex(chosen[i]) != ownerIndex(position);
                newRack &= rack(chosen[i]) != rack(position);
            }
            if (newRack || (newOwner && spareCopies-- > 0)) {
                chosen[count++] = position;
            }
        }
        return chosen;
    }
}
