/* A row's source or assembly over many ranks: every line that any of them lists, with their samples added. */
#pragma once

#include "model/row.h"

typedef struct ListingSum ListingSum;

/* `part` is DETAIL_SOURCE or DETAIL_ASSEMBLY. */
ListingSum *listing_sum_new(DetailPart part);
void listing_sum_free(ListingSum *sum);

/* Adds the part of one rank's row. If it `leads`, what it says of its lines replaces what others said. */
void listing_sum_add(ListingSum *sum, const Row *row, gboolean leads);

/* Gives `row` the part. */
void listing_sum_store(ListingSum *sum, Row *row);
