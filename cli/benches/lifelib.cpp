// Runs a pattern of Life in lifelib, for the race in peers.rs, and prints its population modulo a prime.
//
// usage: lifelib QuickLife|HashLife GENERATIONS FILE
// The first argument is the algorithm that suits Golly, and picks lifelib's counterpart: its tiles or its HashLife.
// FILE is the body of an RLE for the tiles, and macrocell for HashLife.

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>

#include "pattern2.h"
#include "upattern.h"

constexpr uint64_t MODULUS = 1000000007;
constexpr uint64_t MEGABYTES = 4000;

// Freeing the board is no part of the race.
[[noreturn]] void finish(uint64_t population) {
    std::cout << population % MODULUS << std::endl;
    std::_Exit(0);
}

int main(int, char** arguments) {
    const uint64_t generations = std::stoull(arguments[2]);
    if (std::string(arguments[1]) == "HashLife") {
        apg::lifetree<uint32_t, 1> store(MEGABYTES);
        finish(apg::pattern(&store, std::string(arguments[3]))[generations].popcount(MODULUS));
    }
    std::ostringstream rle;
    rle << std::ifstream(arguments[3]).rdbuf();
    apg::upattern<apg::VTile28, 28> tiles;
    tiles.insertPattern(rle.str());
    tiles.advance(0, 0, generations);
    finish(tiles.totalPopulation());
}
