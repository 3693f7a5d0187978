<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.cudarotate.Camera</id>
  <name>Camera Correction</name>
  <summary>Turn, level and frame your webcam</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>LGPL-2.1-or-later</project_license>
  <description>
    <p>
      Corrects a webcam that hangs sideways, leans, shows too much or bends straight lines, and offers the result to
      browsers and video calls as a second camera. The real camera is on only while an app watches.
    </p>
    <p>It can also square up a whiteboard or a page on the desk, and reads lens calibrations.</p>
  </description>
  <launchable type="desktop-id">org.cudarotate.Camera.desktop</launchable>
  <url type="homepage">https://cudarotate.invalid/</url>
  <provides>
    <binary>cudarotate-camera</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
