<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.tourlab.TourLab</id>
  <name>TourLab</name>
  <summary>Train and inspect neural solvers of the travelling salesman problem</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      TourLab trains an actor-critic policy in seconds on a laptop while you watch, shows its attention at every
      step of a tour, and puts the optimum beside every result. It runs sweeps over settings and seeds, and exports
      figures and tables for a paper.
    </p>
  </description>
  <launchable type="desktop-id">tourlab.desktop</launchable>
  <provides>
    <binary>tourlab</binary>
    <mediatype>text/x-tsplib</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
