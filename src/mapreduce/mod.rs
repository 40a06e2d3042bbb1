//! Life as MapReduce: four stateless filters.
