elemtune_layer(cells PUBLIC elemtune_support)
