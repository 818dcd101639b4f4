tourlab_add_layer(USES core/problem PRIVATE tourlab::boost highs::highs nanoflann::nanoflann)
