<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-tsplib">
    <comment>Travelling salesman instance</comment>
    <sub-class-of type="text/plain"/>
    <icon name="tourlab"/>
    <glob pattern="*.tsp"/>
  </mime-type>
  <mime-type type="application/x-tourlab-view">
    <comment>TourLab saved view</comment>
    <sub-class-of type="application/json"/>
    <icon name="tourlab"/>
    <glob pattern="*.tourlab"/>
  </mime-type>
</mime-info>
